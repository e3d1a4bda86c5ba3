"""From labelled points to the shortest formula found that fits them. Nothing here is trusted."""
