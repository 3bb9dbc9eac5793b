"""The trial record, its writer, readers and exports."""
