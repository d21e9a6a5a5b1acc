"""Throwaway sites on loopback and scripted clients, for the drill, the load test and the tests."""
