"""What rose and fell, who was first, who converges, and when a phrase was said."""
