"""Reading files as people save them. Where two readings are possible, the caller is asked."""
