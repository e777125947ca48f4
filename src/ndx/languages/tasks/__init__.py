"""What a project says about how to install and check it: in task runners and in its CI. Only read, never run."""
