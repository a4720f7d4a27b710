"""Oh, Jung and Joo 2024: Mendelian randomisation between genes."""
