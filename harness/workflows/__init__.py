"""What users ask for, as short functions over the stages. Commands and Python call these."""
