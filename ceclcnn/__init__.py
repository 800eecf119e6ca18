"""Text classification for Japanese, Chinese and Korean that reads characters as images."""
