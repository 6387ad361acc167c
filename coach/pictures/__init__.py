"""Pictures that the student's own functions draw. Only this folder needs Matplotlib."""
