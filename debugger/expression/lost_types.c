/* javac erases the types of a lambda's parameters. They are found again by typing the source text
   around the lambda, at the place where the lambda is made. */
#include "debugger/expression/names.h"
#include "debugger/symbols/lambda_contexts.h"

/* Each lambda around this one may need the same. */
enum { DEEPEST_RECOVERY = 8 };

/* It shares the type variables in scope, so that its types can be compared with the original's. */
static Compiler *compiler_at_site(Compiler *original, CodeLocation site, const char *source) {
    type_variable_named(&original->types, ""); /* which declares them all */
    ClassScope classes = original->classes;
    classes.location = site;
    classes.unloaded.capacity = classes.unloaded.count; /* so that adding to it makes a copy */
    Compiler *compiler = compiler_new(source, original->variables, classes);
    compiler->types.in_scope = original->types.in_scope;
    compiler->types.knows_scope = true;
    compiler->recovery_depth = original->recovery_depth + 1;
    return compiler;
}

static SourceType *named_type(Compiler *compiler, const char *text) {
    TypeName name;
    return text && parse_type_name(text, &name) ? compile_type(compiler, &name) : NULL;
}

static void type_context(Compiler *compiler, const LambdaContext *context) {
    MethodMirror *method = compiler->classes.location.method;
    compiler->sought.type = named_type(compiler, context->written);
    if (!compiler->sought.type) {
        SourceType *target = context->is_returned && !method_is_lambda_body(method)
                                 ? method_type_in_scope(&compiler->types, method).result
                                 : named_type(compiler, context->target);
        compiler->sought.at = context->parameter;
        compile_for(compiler, parse_expression(context->expression), target);
    }
}

SourceType *recover_parameter_type(Compiler *compiler, CodeLocation location,
                                   const LocalVariable *parameter) {
    SiteList sites = enclosing_sites(location);
    const SourceFile *source = scope_source(&compiler->classes);
    if (!source || sites.count < 2 || compiler->recovery_depth == DEEPEST_RECOVERY) {
        return NULL;
    }
    LambdaContexts contexts =
        source_lambda_contexts(source, parameter->name, method_first_line(location.method));
    SourceType *found = NULL;
    /* Lambdas on one line cannot be told apart, so all that could be this one must agree. */
    VECTOR_EACH (context, &contexts) {
        Compiler *other = compiler_at_site(compiler, sites.items[1], context->expression);
        TRY(type_context(other, context));
        SourceType *type = other->sought.type;
        if (!type || type_is_vague(type)) {
            return NULL;
        }
        if (same_text(type_erasure(type), parameter->descriptor)) {
            if (found && !types_are_identical(found, type)) {
                return NULL;
            }
            found = type;
        }
    }
    return found;
}
