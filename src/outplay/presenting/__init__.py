"""What the front ends share: words, boards and notebook drawing."""
