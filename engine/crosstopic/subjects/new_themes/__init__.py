"""Themes of added documents that the topics lack."""
