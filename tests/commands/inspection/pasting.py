"""What a user takes from the settings that `inspect` prints."""

import yaml


def suggested(found):
    """The settings that are not commented out."""
    return yaml.safe_load(found.settings)["feeds"][found.feed] if found.settings else None


def with_every_choice(found):
    return yaml.safe_load(found.settings.replace("    # ", "    "))["feeds"][found.feed]
