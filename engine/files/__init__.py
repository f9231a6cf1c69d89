"""Opening and saving scenes, and writing reports and tables."""
