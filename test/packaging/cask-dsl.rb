# Loads a cask against a stand-in for Homebrew's language, and prints what it declares as JSON.
# A stanza that is not defined here is an error. Usage: ruby cask-dsl.rb FILE
require "json"

DECLARED = Hash.new { |all, name| all[name] = [] }

class Cask
  %i[version sha256 url name desc homepage depends_on app binary manpage bash_completion fish_completion
     zsh_completion uninstall zap caveats].each do |name|
    define_method(name) { |*values, **options| DECLARED[name] << (values.first || options) }
  end

  def appdir = "."
end

def cask(token, &stanzas)
  DECLARED[:token] << token
  Cask.new.instance_eval(&stanzas)
end

load ARGV[0]
puts JSON.generate(DECLARED)
