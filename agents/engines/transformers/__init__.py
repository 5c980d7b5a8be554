"""A model on the CPU, through Hugging Face transformers."""
