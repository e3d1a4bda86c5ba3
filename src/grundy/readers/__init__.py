"""Reading what users type and save: text, numbers and tables. It knows no games."""
