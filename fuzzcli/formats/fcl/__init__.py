"""The Fuzzy Control Language of IEC 61131-7, with the additions of jFuzzyLogic and fuzzylite."""
