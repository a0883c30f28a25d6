"""The Streamlit app and the command line. Layout only: every number comes from the engine."""
