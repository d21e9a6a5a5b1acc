"""Throwaway sites on loopback, and scripted clients for them. The drill, the load test and the tests use it."""
