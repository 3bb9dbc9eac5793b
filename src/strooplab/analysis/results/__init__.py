"""The numbers of a study, as tables. `presentation` words and draws them."""
