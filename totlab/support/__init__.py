"""What any program needs: files, tables, downloads, progress, pickling and the notebook."""
