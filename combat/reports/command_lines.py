"""A study's options as the words of the command that answers it."""


def combat_arguments(subcommand: str, **options: object) -> list[str]:
    """The words of `combat SUBCOMMAND`. A list repeats its option, True is a flag, and None and False are left out."""
    words = ["combat", subcommand]
    for name, value in options.items():
        option = f"--{name.replace('_', '-')}"
        if isinstance(value, list):
            words += [f"{option}={item}" for item in value]
        elif value is True:
            words.append(option)
        elif value is not None and value is not False:
            words.append(f"{option}={value}")
    return words
