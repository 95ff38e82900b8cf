name: File service
version: "1.0"
