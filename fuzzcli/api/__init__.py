"""What Python programs call: loading, bundled names and the estimators."""
