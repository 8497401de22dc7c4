"""This package against OpenNMT-tf and OpenNMT-py, on the same tokens, sizes and cores."""
