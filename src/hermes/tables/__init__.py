"""Tables as people save them: where the rows are, and what the cells mean. No I/O."""
