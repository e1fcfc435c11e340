"""The names of Ruby's own classes, and of the methods that it gives every object and every class body."""

_CLASSES = """
    Array BasicObject Class Comparable Date DateTime Dir Enumerable Enumerator Exception FalseClass File Float Hash IO
    Integer Kernel Method Module NilClass Numeric Object Pathname Proc Range Regexp Set StandardError String Struct
    Symbol Thread Time TrueClass
"""
_KERNEL_METHODS = """
    Array Complex Float Hash Integer Rational String __callee__ __dir__ __method__ __send__ abort at_exit autoload
    binding block_given? caller caller_locations catch class clone define_singleton_method dup enum_for eql? equal? eval
    exec exit exit! extend fail fork format freeze frozen? gets inspect instance_eval instance_exec instance_of?
    instance_variable_defined? instance_variable_get instance_variable_set instance_variables is_a? itself kind_of?
    lambda load loop method methods nil? object_id p pp print printf proc public_send puts raise rand require
    require_relative respond_to? send singleton_class sleep spawn sprintf system tap then throw to_enum to_s trap warn
"""
_MODULE_METHODS = """
    alias_method attr attr_accessor attr_reader attr_writer class_eval const_defined? const_get const_set define_method
    deprecate_constant include instance_method method_defined? module_eval module_function prepend private
    private_class_method private_constant protected public public_class_method remove_method undef_method
"""
CLASSES = frozenset(_CLASSES.split())
KERNEL_METHODS = frozenset(_KERNEL_METHODS.split())
MODULE_METHODS = frozenset(_MODULE_METHODS.split())
