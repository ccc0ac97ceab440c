"""A folder for each page, and the shell. Nothing else in this package imports Streamlit."""
