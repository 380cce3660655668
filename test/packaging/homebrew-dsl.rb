# Loads a cask or formula against a stand-in for Homebrew's language, and prints what it declares as JSON.
# A stanza that is not defined here is an error. Usage: ruby homebrew-dsl.rb FILE [arm|intel]
require "json"

DECLARED = Hash.new { |all, name| all[name] = [] }

def recording(*names)
  Module.new do
    names.each { |name| define_method(name) { |*values, **options| DECLARED[name] << (values.first || options) } }
  end
end

COMMON = recording(:version, :sha256, :url, :desc, :homepage, :depends_on)

class Cask
  include COMMON
  include recording(:name, :app, :binary, :manpage, :bash_completion, :fish_completion, :zsh_completion)
  include recording(:uninstall, :zap, :caveats)

  def appdir = "."
end

def cask(_token, &stanzas) = Cask.new.instance_eval(&stanzas)

Destination = Struct.new(:name) do
  def install(paths) = DECLARED[name].concat(Array(paths))
end

class Formula
  extend COMMON
  extend recording(:license, :test)

  def self.on_arch_conditional(**choices) = choices.fetch(ARGV[1].to_sym)

  %i[bin man1 doc bash_completion fish_completion zsh_completion].each do |name|
    define_method(name) { Destination.new(name) }
  end
end

load ARGV[0]
Desktop.new.install if defined?(Desktop)
puts JSON.generate(DECLARED)
