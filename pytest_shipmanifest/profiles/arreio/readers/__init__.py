"""Reading arreio's work folders and phase artifacts."""
