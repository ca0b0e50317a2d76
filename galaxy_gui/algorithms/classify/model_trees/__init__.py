"""M5: trees and rules with a linear equation in each leaf."""
