"""Questions about trees and games, answered by both implementations."""
