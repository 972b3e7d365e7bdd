"""Map pictures and portraits as bytes."""
