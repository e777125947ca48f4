"""Model APIs, through the providers' SDKs. Each SDK is imported only when a conversation starts."""
