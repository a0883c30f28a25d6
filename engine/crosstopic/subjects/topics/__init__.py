"""What each topic is called and holds, what she has written on it, and whether it looks faulty."""
