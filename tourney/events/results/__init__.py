"""Results, reports, and a director's rulings on them."""
