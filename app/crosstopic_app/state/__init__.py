"""What a page knows: the server, the visitor, the address, and the project and jobs that it names."""
