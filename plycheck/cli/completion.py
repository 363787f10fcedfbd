import click
from click.shell_completion import get_completion_class

EXAMPLES = """\b
Examples:
  eval "$(plycheck completion bash)"
  plycheck completion fish > ~/.config/fish/completions/plycheck.fish
"""


@click.command(epilog=EXAMPLES)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that gives a shell tab completion."""
    script = get_completion_class(shell)
    assert script is not None
    click.echo(script(ctx.find_root().command, {}, "plycheck", "_PLYCHECK_COMPLETE").source())
