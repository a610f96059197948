"""What a dev-flow repo must show."""
