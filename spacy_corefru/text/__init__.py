"""A text as words and sentences, seen through its markup."""
