"""K*, which lets every training row vote by how easily the new row turns into it."""
