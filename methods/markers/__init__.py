"""Methods that choose the variables which predict a case-control outcome."""
