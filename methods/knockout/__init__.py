"""Methods that find the genes downstream of a knock-out."""
