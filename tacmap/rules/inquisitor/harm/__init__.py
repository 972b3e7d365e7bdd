"""What damage does to a figure or an object once it has arrived."""
