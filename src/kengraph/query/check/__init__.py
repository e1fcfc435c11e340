"""What a change has broken, or may have. `findings` puts together what the other modules each look for."""
