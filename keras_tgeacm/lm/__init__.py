"""TG-EACM on a pretrained language model."""
