"""What every app uses: roles, background jobs, tables, images and limits."""
