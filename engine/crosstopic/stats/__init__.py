"""Tests, intervals and distances. Arrays go in and arrays come out: nothing here knows of a model."""
