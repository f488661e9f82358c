"""Members' inspiration boards: their own photos, and the shop's pieces that match them."""
