"""Results as text, figures and pages. The only room that writes sentences."""
