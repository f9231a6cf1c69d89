"""Controls that know nothing of scenes."""
