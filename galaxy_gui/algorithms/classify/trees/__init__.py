"""Decision trees and the rule lists made from them: ID3, C4.5 and PART."""
